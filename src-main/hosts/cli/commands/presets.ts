import type { Command } from 'commander'

export function addPresetCommands(_program: Command): void {}
