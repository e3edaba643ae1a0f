#!/usr/bin/env node
// The `howdah` command.
export {};
