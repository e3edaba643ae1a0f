// Drivers that take the generic options: Hadoop's Tool, and the classes around it.
import { Configuration } from "./configuration.js";
import { GENERIC_OPTIONS_HELP, GenericOptionsParser } from "./generic-options.js";

export interface Configurable {
  getConf(): Configuration;
  setConf(conf: Configuration): void;
}

export interface Tool extends Configurable {
  /** Gets the arguments that are not generic options, and gives the exit status. */
  run(args: string[]): number | Promise<number>;
}

/** A base class that keeps the configuration, so that a Tool has only `run` to write. */
export class Configured implements Configurable {
  #conf: Configuration | undefined;

  constructor(conf?: Configuration) {
    this.#conf = conf;
  }

  getConf(): Configuration {
    this.#conf ??= new Configuration();
    return this.#conf;
  }

  setConf(conf: Configuration): void {
    this.#conf = conf;
  }
}

type RunArguments = [tool: Tool, args: readonly string[]];

export const ToolRunner = {
  /** Applies the generic options in `args` to `conf`, or to the tool's own, and runs the tool with the rest. */
  async run(...given: RunArguments | [conf: Configuration, ...RunArguments]): Promise<number> {
    const [conf, tool, args] = given.length === 3 ? given : [given[0].getConf() ?? new Configuration(), ...given];
    const { remainingArgs } = new GenericOptionsParser(conf, args);
    tool.setConf(conf);
    return tool.run(remainingArgs);
  },

  printGenericCommandUsage(out: { write(text: string): unknown } = process.stderr): void {
    out.write(GENERIC_OPTIONS_HELP);
  },
};
