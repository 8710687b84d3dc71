import { GlobalFonts } from '@napi-rs/canvas'

/** Free fonts whose letters are exactly as wide as those of the usual Office fonts, so that lines break alike. */
const STAND_INS = {
  Arial: 'Liberation Sans',
  Helvetica: 'Liberation Sans',
  Calibri: 'Carlito',
  'Calibri Light': 'Carlito',
  Cambria: 'Caladea',
  'Times New Roman': 'Liberation Serif',
  'Courier New': 'Liberation Mono',
}

for (const [font, standIn] of Object.entries(STAND_INS)) {
  if (!GlobalFonts.has(font) && GlobalFonts.has(standIn)) GlobalFonts.setAlias(standIn, font)
}

export { type Canvas, createCanvas, loadImage, Path2D } from '@napi-rs/canvas'
