import { useState } from 'react'

/** Keeps a query's last answer on screen while the next one loads, so that a form does not jump. */
export function useLatest<Data>(data: Data | undefined): Data | undefined {
  const [last, setLast] = useState(data)
  if (data !== undefined && data !== last) setLast(data)
  return data === undefined ? last : data
}
