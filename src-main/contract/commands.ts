export interface Command {
  id: string
  label: string
  menu: 'File' | 'View' | 'Help'
  /** `Mod` is Command on macOS and Control elsewhere. */
  keys?: string
}

/** Feeds the native menu, the palette and the help sheet. Views add commands of their own while they are shown. */
export const COMMANDS = [
  { id: 'new', label: 'New project', menu: 'File', keys: 'Mod+N' },
  { id: 'settings', label: 'Settings', menu: 'File', keys: 'Mod+,' },
  { id: 'palette', label: 'Search and commands', menu: 'View', keys: 'Mod+K' },
  { id: 'graph', label: 'Graph', menu: 'View', keys: 'Mod+1' },
  { id: 'trace', label: 'Trace', menu: 'View', keys: 'Mod+2' },
  { id: 'outputs', label: 'Outputs', menu: 'View', keys: 'Mod+3' },
  { id: 'team', label: 'Team', menu: 'View', keys: 'Mod+4' },
  { id: 'work', label: 'Work', menu: 'View' },
  { id: 'routines', label: 'Routines', menu: 'View' },
  { id: 'crews', label: 'Crews', menu: 'View' },
  { id: 'presets', label: 'Presets', menu: 'View' },
  { id: 'trash', label: 'Trash', menu: 'View' },
  { id: 'shortcuts', label: 'Keyboard shortcuts', menu: 'Help', keys: 'Mod+/' },
  { id: 'log', label: 'Error log', menu: 'Help' },
] as const satisfies readonly Command[]

export type CommandId = (typeof COMMANDS)[number]['id']
