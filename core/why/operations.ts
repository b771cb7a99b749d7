export const whyOperations = {};
