export const teamOperations = {};
