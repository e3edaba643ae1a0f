// The Node programs that Hadoop Streaming runs. They read and write in large pieces, as a careful author's would.
let key;
let total = 0;

const flush = () => (key === undefined ? "" : `${key}\t${total}\n`);

const roles = {
  lines: (line) => `${line}\n`,
  words(line) {
    let text = "";
    for (const word of line.split(/[ \t]+/)) if (word) text += `${word}\t1\n`;
    return text;
  },
  sum(line) {
    const tab = line.indexOf("\t");
    const word = line.slice(0, tab);
    const finished = word === key ? "" : flush();
    total = (word === key ? total : 0) + Number(line.slice(tab + 1));
    key = word;
    return finished;
  },
};

const role = roles[process.argv[2]];
const write = (text) => new Promise((resolve) => process.stdout.write(text, resolve));
let rest = "";
for await (const chunk of process.stdin.setEncoding("utf8")) {
  const lines = (rest + chunk).split("\n");
  rest = lines.pop();
  await write(lines.map(role).join(""));
}
await write(flush());
