import type { ReactNode } from 'react'
import { useQuery } from '../../app/query.ts'
import { Rows, Section } from '../../ui/page.tsx'
import { Loaded } from '../../ui/states.tsx'
import { AllowedHosts } from './allowed-hosts.tsx'
import { McpServers } from './mcp-servers.tsx'
import { WebSearch } from './web-search.tsx'

export function ToolSettings(): ReactNode {
  const web = useQuery('web.get', {}, ['tools'])
  return (
    <>
      <Section title="Web" hint="For agents that have the web skill.">
        <Loaded query={web}>
          {({ search, allowedHosts }) => (
            <Rows>
              <WebSearch search={search} />
              <AllowedHosts hosts={allowedHosts} />
            </Rows>
          )}
        </Loaded>
      </Section>
      <McpServers />
    </>
  )
}
