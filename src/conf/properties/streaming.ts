// The properties of Streaming.

export const streamingProperties = {};
