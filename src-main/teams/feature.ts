import { MusterError } from '../contract/errors.ts'
import { clip, oneLine } from '../contract/format.ts'
import type { Handlers } from '../contract/method.ts'
import { uniqueNames } from '../contract/names.ts'
import type { Chat, teamMethods } from '../contract/teams.ts'
import { addTeam, agentRow, getAgent, patchAgent } from '../crews/agents.ts'
import { seatCrew } from '../crews/assembly/assembly.ts'
import { chatIds, chatRow, chatSettings, insertChat, updateChat } from '../crews/chats.ts'
import type { CrewTables } from '../crews/tables.ts'
import { liveAgentRow } from '../crews/team-edits.ts'
import { liftOutages } from '../jobs/queue/outages.ts'
import { setUpProject } from '../plans/create.ts'
import type { PlanServices } from '../plans/services.ts'
import { liveProjectRow, projectRow, updateProject } from '../projects/projects.ts'
import type { ProjectTables } from '../projects/tables.ts'
import { openSignals } from '../signals/signals.ts'
import type { Feature } from '../store/core.ts'
import { queryBuilder, toJson } from '../store/query.ts'
import { repoSource } from '../tools/repo/clone.ts'
import { noteUrls } from '../tools/web/known-urls.ts'
import { cancelQueued, postMessage, takeBack } from './chats/inbox.ts'
import { outcomeOf, toChat } from './chats/progress.ts'
import { retryChat } from './chats/retries.ts'
import { readChat } from './chats/transcript.ts'
import { modelOf, turnJob } from './chats/turn-job.ts'
import { TURN } from './chats/turns.ts'
import { findColleague } from './handoffs/colleagues.ts'
import { allowForSleep, endOverdueHandoffs, setClocksAtCommit } from './handoffs/deadlines.ts'
import { retryForUser } from './handoffs/delegation.ts'
import { endHandoff, stopChat } from './handoffs/endings.ts'
import { handoffRow, isOpen, recentHandoffs, toHandoff } from './handoffs/handoffs.ts'
import { presetAgents } from './preset-agents.ts'

const RESULT_PREVIEW = 2000

export function teamsFeature(services: PlanServices): Feature<Handlers<typeof teamMethods>> {
  const { store, jobs, models, workspace } = services
  jobs.define(TURN, turnJob(services))

  const getChat = (id: string): Chat => toChat(services, id, openSignals(store, chatRow(store, id).projectId))

  function liveChat(id: string): CrewTables['chats'] {
    const chat = chatRow(store, id)
    if (chat.deleted) throw new MusterError('conflict', 'This conversation has been deleted.')
    if (chat.agentId === null) liveProjectRow(store, chat.projectId)
    else liveAgentRow(store, chat.agentId)
    return chat
  }

  /** An agent that the user has talked to or set up stays in the team. */
  function pinAgent({ agentId }: CrewTables['chats']): void {
    if (agentId !== null) patchAgent(store, agentRow(store, agentId), { pinned: 1 })
  }

  /** The first message names a conversation, and also a project that the user has not named. */
  function nameAfter({ id, projectId, agentId, title }: CrewTables['chats'], message: string): void {
    const name = clip(oneLine(message), 60)
    if (agentId === null && title === null) updateChat(store, id, { title: name })
    const project = projectRow(store, projectId)
    if (project.title === project.workingTitle) updateProject(store, projectId, { title: name, workingTitle: null })
  }

  /** Stands in until the first message. A number tells it from the other projects that have had none yet. */
  function workingTitle(name: string): string {
    const untitled = queryBuilder<ProjectTables>()
      .selectFrom('projects')
      .select('title')
      .whereRef('title', '=', 'workingTitle')
    return uniqueNames(store.all(untitled.where('trashedAt', 'is', null)).map(({ title }) => title))(name)
  }

  function endChat(projectId: string, chatId: string, reason: string): void {
    stopChat(services, projectId, chatId, reason)
    cancelQueued(services, chatId, reason)
  }

  return {
    handlers: {
      'teams.create'({ mode, team, inputs, crewId, includeDescendants, repo, uncommitted, ...options }) {
        if (mode === 'chat' && (team ?? crewId)) throw new MusterError('invalid', 'A chat project has no team.')
        const title = options.title ?? workingTitle(team?.name ?? (mode === 'chat' ? 'New chat' : 'New team'))
        const agents = team ? presetAgents(team, inputs) : []
        return setUpProject(services, {
          project: { ...options, title, mode },
          plan: undefined,
          attachments: [],
          repo: repoSource(repo, uncommitted),
          populate(projectId) {
            if (options.title === undefined) updateProject(store, projectId, { workingTitle: title })
            if (mode === 'chat') insertChat(store, projectId, null)
            addTeam(store, projectId, agents)
            if (crewId) seatCrew(store, projectId, crewId, includeDescendants)
          },
        })
      },
      'agents.find': ({ projectId, reference }) =>
        getAgent(store, findColleague(store, projectRow(store, projectId).id, reference).id),
      'chats.list'({ projectId }) {
        const signals = openSignals(store, projectRow(store, projectId).id)
        return chatIds(store, projectId).map((id) => toChat(services, id, signals))
      },
      'chats.create': ({ projectId }) =>
        store.write(() => {
          if (liveProjectRow(store, projectId).mode !== 'chat') {
            throw new MusterError('invalid', 'In a team, each chat belongs to an agent.', 'Add an agent instead.')
          }
          return getChat(insertChat(store, projectId, null))
        }),
      async 'chats.update'({ chatId, ...changes }) {
        if (changes.model && projectRow(store, liveChat(chatId).projectId).localOnly)
          await models.assertLocal(changes.model)
        store.write(() => {
          const chat = liveChat(chatId)
          pinAgent(chat)
          updateChat(store, chatId, changes)
          if (changes.model !== undefined) liftOutages(services, chat.projectId, chatId)
        })
        return getChat(chatId)
      },
      'chats.delete': ({ chatId }) =>
        store.write(() => {
          const { projectId, agentId } = liveChat(chatId)
          if (agentId !== null)
            throw new MusterError('invalid', "An agent's chat cannot be deleted.", 'Archive the agent.')
          endChat(projectId, chatId, 'The conversation was deleted.')
          updateChat(store, chatId, { deleted: 1 })
        }),
      'chats.restore': ({ chatId }) => store.write(() => updateChat(store, chatId, { deleted: 0 })),
      'chats.read': (request) => readChat(services, { ...request, chatId: chatRow(store, request.chatId).id }),
      async 'chats.send'({ chatId, text, attachments }) {
        const { projectId } = liveChat(chatId)
        modelOf(services, chatId)
        const attached = attachments.length > 0 ? await workspace.attach(projectId, attachments) : []
        return store.write(() => {
          const chat = liveChat(chatId)
          pinAgent(chat)
          nameAfter(chat, text)
          noteUrls(store, projectId, text)
          workspace.recordAttached(projectId, attached)
          const paths = toJson(attached.map(({ path }) => path))
          const { mode, policy } = chatSettings(store, chatId)
          return { messageId: postMessage(services, { chatId, text, attachments: paths, again: 0, mode, policy }) }
        })
      },
      'chats.unsend': ({ messageId }) => store.write(() => takeBack(store, messageId)),
      'chats.outcome': ({ messageId }) => outcomeOf(services, messageId),
      'chats.stop': ({ chatId }) =>
        store.write(() => stopChat(services, chatRow(store, chatId).projectId, chatId, 'Stopped by the user.')),
      'chats.retry': ({ chatId }) => store.write(() => retryChat(services, liveChat(chatId).id)),
      'handoffs.list'({ projectId, limit }) {
        const { rows, more } = recentHandoffs(store, projectRow(store, projectId).id, limit)
        const shortened = rows.map((row) => ({
          ...row,
          context: null,
          result: row.result && clip(row.result, RESULT_PREVIEW),
        }))
        return { handoffs: shortened.map((row) => toHandoff(store, row)), more }
      },
      'handoffs.cancel': ({ handoffId }) =>
        store.write(() => {
          if (!isOpen(handoffRow(store, handoffId)))
            throw new MusterError('conflict', 'This handoff has already ended.')
          endHandoff(services, handoffId, 'cancelled', 'Cancelled by the user.')
        }),
      'handoffs.retry': ({ handoffId }) =>
        store.write(() => toHandoff(store, retryForUser(services, handoffRow(store, handoffId)))),
    },
    on: {
      archive: (projectId, agentId) => endChat(projectId, agentId, `${agentRow(store, agentId).name} was archived.`),
      cancel(projectId) {
        for (const chatId of chatIds(store, projectId)) endChat(projectId, chatId, 'The project was cancelled.')
      },
      sweep: () => endOverdueHandoffs(services),
      modelWait: (projectId) => setClocksAtCommit(services, projectId),
      slept: (sleptMs) => allowForSleep(store, sleptMs),
    },
  }
}
