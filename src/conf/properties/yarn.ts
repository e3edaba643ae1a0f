// The properties of the YARN runner.

export const yarnProperties = {};
