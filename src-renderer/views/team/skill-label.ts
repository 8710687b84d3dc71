/** `web` is "Web", and `mcp:notes` is "notes (MCP)". */
export function skillLabel(name: string): string {
  return name.startsWith('mcp:') ? `${name.slice(4)} (MCP)` : name.charAt(0).toUpperCase() + name.slice(1)
}
