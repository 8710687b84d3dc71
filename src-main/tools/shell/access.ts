import { existsSync, realpathSync } from 'node:fs'
import { isAbsolute, join } from 'node:path'
import { MusterError } from '../../contract/errors.ts'
import { listGrants } from '../../signals/grants.ts'
import type { Core } from '../../store/core.ts'
import { contains } from '../../workspace/paths.ts'
import { cleanHost } from '../web/address.ts'
import { userHome } from './environment.ts'

const PREFIX = 'shell:'

/** What a command may use beyond the project's folder: folders to read, and hosts to reach. */
export interface Access {
  folders: string[]
  hosts: string[]
  /** Opening local ports. Only macOS needs it, since on Linux each command has a network of its own. */
  ports?: true
}

export const NO_ACCESS: Access = { folders: [], hosts: [] }

export const grantKey = (access: Access): string => PREFIX + JSON.stringify(access)

export function mergeAccess(...all: Access[]): Access {
  return {
    folders: [...new Set(all.flatMap(({ folders }) => folders))],
    hosts: [...new Set(all.flatMap(({ hosts }) => hosts))],
    ...(all.some(({ ports }) => ports) && { ports: true }),
  }
}

export function grantedAccess({ store }: Core, projectId: string): Access[] {
  return listGrants(store, projectId)
    .filter(({ key }) => key.startsWith(PREFIX))
    .map(({ key }) => JSON.parse(key.slice(PREFIX.length)) as Access)
}

export function covers(held: Access, wanted: Access): boolean {
  return (
    (held.ports || !wanted.ports) &&
    wanted.hosts.every((host) => held.hosts.includes(host)) &&
    wanted.folders.every((folder) => held.folders.some((outer) => contains(outer, folder)))
  )
}

/** Whether reading `folder` would open the whole home folder or any of Muster's data. */
export function opensTooMuch({ home, env }: Core, folder: string): boolean {
  const real = (path: string): string => (existsSync(path) ? realpathSync(path) : path)
  const [wanted, data] = [real(folder), real(home)]
  return contains(wanted, real(userHome(env))) || contains(wanted, data) || contains(data, wanted)
}

/** What a model asked for, with links followed, so that the user approves what would really be opened. */
export function checkedAccess(
  core: Core,
  { folders = [], hosts = [], ports }: Partial<Omit<Access, 'ports'>> & { ports?: boolean },
): Access {
  return {
    folders: folders.map((given) => {
      const folder = /^~(\/|$)/.test(given) ? join(userHome(core.env), given.slice(1)) : given
      if (!isAbsolute(folder) || !existsSync(folder)) {
        throw new MusterError(
          'invalid',
          `There is no folder ${given} outside the project.`,
          "The project's own folders need no access.",
        )
      }
      const real = realpathSync(folder)
      // The sandbox would read these characters as a pattern.
      if (opensTooMuch(core, real) || /[*?[]/.test(real)) {
        throw new MusterError('forbidden', `${given} cannot be opened to commands.`, "Name the toolchain's own folder.")
      }
      return real
    }),
    hosts: hosts.map(cleanHost),
    ...(ports && { ports }),
  }
}

/** "reading ~/.rustup and reaching crates.io", or nothing. */
export function describeAccess({ env }: Core, { folders, hosts, ports }: Access): string {
  const home = userHome(env)
  const names = folders.map((folder) => (contains(home, folder) ? `~${folder.slice(home.length)}` : folder))
  return [
    names.length > 0 && `reading ${names.join(', ')}`,
    hosts.length > 0 && `reaching ${hosts.join(', ')}`,
    ports && 'opening ports and reaching any server on this computer',
  ]
    .filter(Boolean)
    .join(' and ')
}
