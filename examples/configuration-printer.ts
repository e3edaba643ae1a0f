// A Tool that prints its configuration, to show what the generic options do.
//   howdah run examples/configuration-printer.ts -D color=yellow -conf cluster.xml
import { Configured, maskSecrets, type Tool } from "howdah";

export default class ConfigurationPrinter extends Configured implements Tool {
  run(): number {
    const conf = this.getConf();
    for (const [name, value] of Object.entries(maskSecrets(conf, Object.fromEntries(conf)))) {
      console.log(`${name}=${value}`);
    }
    return 0;
  }
}
