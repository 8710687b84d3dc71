import { type NativeImage, nativeImage } from 'electron'
import { inPackage } from '../paths.ts'

export function icon(name: 'icon' | 'tray' | 'tray-waiting' | 'waiting' | 'file'): NativeImage {
  return nativeImage.createFromPath(inPackage(`resources/icons/${name}.png`))
}
