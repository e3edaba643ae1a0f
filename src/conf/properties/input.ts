// The properties of listing, splitting and reading input.

export const inputProperties = {};
