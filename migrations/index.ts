import type { Migration } from 'kysely/migration'
import { projects } from './0001-projects.ts'
import { signals } from './0002-signals.ts'
import { workspace } from './0003-workspace.ts'
import { models } from './0004-models.ts'
import { tools } from './0005-tools.ts'
import { jobs } from './0006-jobs.ts'
import { crews } from './0007-crews.ts'
import { plans } from './0008-plans.ts'
import { teams } from './0009-teams.ts'
import { presets } from './0010-presets.ts'
import { delivery } from './0011-delivery.ts'
import { directions } from './0012-directions.ts'
import { rights } from './0013-rights.ts'
import { prices } from './0014-prices.ts'
import { keeping } from './0015-keeping.ts'
import { jobModels } from './0016-job-models.ts'
import { scripts } from './0017-scripts.ts'
import { steering } from './0018-steering.ts'
import { again } from './0019-again.ts'
import { routines } from './0020-routines.ts'
import { memory } from './0021-memory.ts'
import { clones } from './0022-clones.ts'
import { signIn } from './0023-sign-in.ts'

/** In order. A database's `user_version` is how many of these it has had. */
export const migrations: readonly Migration[] = [
  projects,
  signals,
  workspace,
  models,
  tools,
  jobs,
  crews,
  plans,
  teams,
  presets,
  delivery,
  directions,
  rights,
  prices,
  keeping,
  jobModels,
  scripts,
  steering,
  again,
  routines,
  memory,
  clones,
  signIn,
]
