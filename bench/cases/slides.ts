import { deckOf } from '../../tests/support/deck.ts'
import type { Figure } from '../figure.ts'
import { writeAndRender } from '../write-and-render.ts'

export const measure = (): Promise<Figure[]> => writeAndRender('deck.pptx', deckOf(20), 'slides')
