// The properties of writing and committing output.

export const outputProperties = {};
