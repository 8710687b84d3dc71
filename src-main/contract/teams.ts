export const teamMethods = {}
