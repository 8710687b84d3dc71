import article from '../../resources/generators/article.json' with { type: 'json' }
import comparison from '../../resources/generators/comparison.json' with { type: 'json' }
import digest from '../../resources/generators/digest.json' with { type: 'json' }
import report from '../../resources/generators/spreadsheet-report.json' with { type: 'json' }
import codeReview from '../../resources/presets/code-review-panel.team.json' with { type: 'json' }
import data from '../../resources/presets/data-team.team.json' with { type: 'json' }
import decision from '../../resources/presets/decision-review.team.json' with { type: 'json' }
import editorial from '../../resources/presets/editorial-team.team.json' with { type: 'json' }
import research from '../../resources/presets/research-desk.team.json' with { type: 'json' }
import type { Generator, Preset, SavedPreset } from '../contract/presets.ts'
import { STARTER_TEAM } from '../teams/starter-team.ts'

// Imported and not read from disk, so that they are found from source, in the build and inside an asar alike.
const presets: Record<string, Preset> = {
  starter: STARTER_TEAM,
  research,
  editorial,
  data,
  'code-review': codeReview,
  decision,
}
const generators = { article, comparison, digest, report }

export const BUILT_IN_PRESETS: SavedPreset[] = Object.entries(presets).map(([id, preset]) => ({
  id,
  builtIn: true,
  preset,
}))

export const BUILT_IN_GENERATORS: Generator[] = Object.entries(generators).map(([id, generator]) => ({
  id,
  builtIn: true,
  ...generator,
}))
