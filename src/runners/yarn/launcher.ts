// The script through which Hadoop's JVM starts Node.
import { existsSync, readFileSync } from "node:fs";
import type { Configuration } from "../../conf/configuration.js";
import { yarnProperties } from "../../conf/properties/yarn.js";
import { containerShares } from "./containers.js";
import { CONTAINER } from "./layout.js";

const WASM_PAGES_PER_MB = 16;

/** Left alone, each WebAssembly memory reserves 10 GB of address space, for which the NodeManager kills the task. */
function wasmOptions(conf: Configuration): string {
  if (!conf.read(yarnProperties.checksVirtualMemory)) return "";
  const container = Math.min(containerShares("map", conf).total, containerShares("reduce", conf).total);
  const pages = Math.min(Math.floor(container / 16) * WASM_PAGES_PER_MB, 65_536);
  return ` --disable-wasm-trap-handler --wasm-max-mem-pages=${pages}`;
}

/** Tasks must trust the authorities that the client needs for HDFS. Any key in the same file stays here. */
export function extraCertificates(): string | undefined {
  const path = process.env.NODE_EXTRA_CA_CERTS;
  if (!path || !existsSync(path)) return undefined;
  return readFileSync(path, "utf8")
    .match(/-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g)
    ?.join("\n");
}

/** What `launch.sh check` prints first if Node cannot run tasks on a machine. */
export const NODE_DOES_NOT_START = "howdah: Node does not start:";

/** It must be bash: dash drops variables whose names hold dots. */
export function launcherScript(conf: Configuration): string {
  const node = conf.read(yarnProperties.installedNode) ?? `./${CONTAINER.node}`;
  return `node=('${node.replaceAll("'", `'\\''`)}'${wasmOptions(conf)})
export MALLOC_ARENA_MAX=2
[ -f ${CONTAINER.certificates} ] && export NODE_EXTRA_CA_CERTS=$PWD/${CONTAINER.certificates}
# Up to Hadoop 3.4, these names have dots.
for name in mapreduce_pipes_command_port hadoop_pipes_shared_secret_location; do
  export "$name=$(printenv "$name" "\${name//_/.}")"
done
if [ "$1" = check ]; then
  said=$("\${node[@]}" -p 'process.getBuiltinModule ? "ready" : process.version + " is too old"' 2>&1)
  [ "$said" = ready ] && exit
  echo "${NODE_DOES_NOT_START}" "\${said//$'\\n'/ }" >&2
  exit 1
fi
"\${node[@]}" ${CONTAINER.runtime}/dist/yarn-task.js && exit
# If Node never connected, the JVM would wait for it until the task timed out.
: 2>/dev/null >"/dev/tcp/127.0.0.1/$mapreduce_pipes_command_port"
exit 1
`;
}
