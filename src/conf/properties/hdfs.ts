// The properties of the WebHDFS client.

export const hdfsProperties = {};
