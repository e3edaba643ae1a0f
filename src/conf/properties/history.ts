// The properties of job history and its pages.

export const historyProperties = {};
