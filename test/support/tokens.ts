// Hadoop's token file, as YARN hands it to a container.

export function tokenFileWith(...urlStrings: string[]) {
  const entries = urlStrings.flatMap((token, index) => [Buffer.from(`\x01${index}`), Buffer.from(token, "base64url")]);
  return Buffer.concat([Buffer.from("HDTS\0"), Buffer.of(urlStrings.length), ...entries, Buffer.of(0)]);
}
