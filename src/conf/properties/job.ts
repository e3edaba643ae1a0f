// The properties of jobs, their tasks and the local runner.

export const jobProperties = {};
