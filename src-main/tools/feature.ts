import type { Toolbox } from './tool.ts'

export const toolsFeature = ({ toolbox }: { toolbox: Toolbox }): Toolbox['feature'] => toolbox.feature
