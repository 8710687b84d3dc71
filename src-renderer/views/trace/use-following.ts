import { useEffect, useState } from 'react'

const UP_KEYS = new Set(['ArrowUp', 'PageUp', 'Home'])

/**
 * Keeps a list scrolled to its end until the user moves up in it, and again once they are back. Virtuoso's own
 * `followOutput` takes a burst of rows for a scroll away from the end, and stops for good.
 */
export function useFollowing(scroller: HTMLElement | null): [boolean, (following: boolean) => void] {
  const [following, setFollowing] = useState(true)

  useEffect(() => {
    if (!scroller) return
    const done = new AbortController()
    const options = { signal: done.signal, passive: true }
    const sizes = new ResizeObserver(() => scroller.scrollTo({ top: scroller.scrollHeight }))
    let top = scroller.scrollTop

    function leave(wanted: boolean): void {
      if (!wanted || scroller?.scrollTop === 0) return
      // At once, or rows that arrive before the next render would undo the user's move.
      sizes.disconnect()
      setFollowing(false)
    }

    if (following) {
      for (const box of [scroller, ...scroller.querySelectorAll('[data-testid=virtuoso-item-list]')]) {
        sizes.observe(box, { box: 'border-box' })
      }
      scroller.addEventListener('wheel', ({ deltaY }) => leave(deltaY < 0), options)
      scroller.addEventListener(
        'keydown',
        ({ key, shiftKey }) => leave(UP_KEYS.has(key) || (shiftKey && key === 'Tab')),
        options,
      )
      scroller.addEventListener('touchmove', () => leave(true), options)
      // Only the scrollbar is the list itself.
      scroller.addEventListener('pointerdown', ({ target }) => leave(target === scroller), options)
    } else {
      const onScroll = (): void => {
        const { scrollTop, scrollHeight, clientHeight } = scroller
        if (scrollTop > top && scrollHeight - clientHeight - scrollTop < 2) setFollowing(true)
        top = scrollTop
      }
      scroller.addEventListener('scroll', onScroll, options)
    }
    return () => {
      done.abort()
      sizes.disconnect()
    }
  }, [scroller, following])

  return [following, setFollowing]
}
