// The properties of the codecs.

export const compressionProperties = {};
