import type { z } from 'zod'
import { againMethods } from './again.ts'
import { crewMethods } from './crews.ts'
import { dataMethods } from './data.ts'
import { fileMethods } from './files.ts'
import { languageMethods } from './languages.ts'
import { lookMethods } from './look.ts'
import { memoryMethods, playbookDropMethods } from './memory.ts'
import type { ResultOf } from './method.ts'
import { modelMethods } from './models.ts'
import { outputMethods } from './outputs.ts'
import { planMethods } from './plans.ts'
import { presetMethods } from './presets.ts'
import { projectMethods } from './projects.ts'
import { routineMethods } from './routines.ts'
import { logMethods, settingsMethods } from './settings.ts'
import { signalMethods } from './signals.ts'
import { teamMethods } from './teams.ts'
import { toolMethods } from './tools.ts'
import { workMethods } from './work.ts'

/** The one table behind IPC, HTTP and `muster call`. */
export const methods = {
  ...settingsMethods,
  ...logMethods,
  ...projectMethods,
  ...signalMethods,
  ...fileMethods,
  ...languageMethods,
  ...lookMethods,
  ...modelMethods,
  ...toolMethods,
  ...crewMethods,
  ...planMethods,
  ...againMethods,
  ...outputMethods,
  ...teamMethods,
  ...presetMethods,
  ...memoryMethods,
  ...playbookDropMethods,
  ...routineMethods,
  ...workMethods,
  ...dataMethods,
}

export type Methods = typeof methods
export type MethodName = keyof Methods
export type MethodInput<Name extends MethodName> = z.input<Methods[Name]['input']>
export type MethodResult<Name extends MethodName> = ResultOf<Methods[Name]>

export type Call = <Name extends MethodName>(name: Name, input: MethodInput<Name>) => Promise<MethodResult<Name>>
