import { contextBridge, ipcRenderer, webUtils } from 'electron'
import type { Reply } from '../src-main/contract/errors.ts'
import type { Bridge } from '../src-main/contract/host.ts'

type Dropped = Parameters<typeof webUtils.getPathForFile>[0]
type Events = Parameters<Parameters<Bridge<Dropped>['subscribe']>[0]>[0]

const bridge: Bridge<Dropped> = {
  call: (name, input) => ipcRenderer.invoke('call', name, input) as Promise<Reply>,
  subscribe(listener) {
    const forward = (_: unknown, events: Events): void => listener(events)
    ipcRenderer.on('events', forward)
    ipcRenderer.send('subscribed')
    return () => void ipcRenderer.off('events', forward)
  },
  pathForFile: (file) => webUtils.getPathForFile(file),
}

contextBridge.exposeInMainWorld('muster', bridge)
