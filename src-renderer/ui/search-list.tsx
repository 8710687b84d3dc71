import { Autocomplete } from '@base-ui/react/autocomplete'
import type { ReactNode } from 'react'

interface SearchListProps {
  /** What is listed, such as "Tasks". */
  label: string
  placeholder?: string
  search: string
  onSearch: (search: string) => void
  /** The items' values, where they arrive after the list has opened. Without them, none is highlighted until a key is pressed. */
  values?: string[]
  /** `Autocomplete` items or groups, already filtered. */
  children: ReactNode
}

/** A search field above its results, for a popover. */
export function SearchList({ label, placeholder, search, onSearch, values, children }: SearchListProps): ReactNode {
  const name = `Search ${label.toLowerCase()}`
  return (
    <Autocomplete.Root
      inline
      open
      autoHighlight="always"
      filteredItems={values}
      value={search}
      onValueChange={onSearch}
    >
      <Autocomplete.Input
        aria-label={name}
        placeholder={placeholder ?? name}
        className="h-9 w-full border-b px-3 outline-none"
      />
      <Autocomplete.List aria-label={label} className="max-h-72 overflow-y-auto p-1 empty:hidden">
        {children}
      </Autocomplete.List>
    </Autocomplete.Root>
  )
}
