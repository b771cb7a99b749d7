export const captureOperations = {};
