// The argument parser, loaded the quick way.
import { requireLibrary } from "../base/package-files.js";

export const { Command, CommanderError, InvalidArgumentError, Option } =
  requireLibrary<typeof import("commander")>("commander");
