// Hadoop's parser refuses a task ID with "local" in it. So a local job's .jhist holds every ID without that word,
// and the job's true ID as its workflow ID.

export function isLocalId(id: string): boolean {
  return /^[a-z]+_local/.test(id);
}

export function withoutLocal(id: string): string {
  return id.replace("_local", "_");
}

export function withLocal(id: string): string {
  return id.replace("_", "_local");
}
