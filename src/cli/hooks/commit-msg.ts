import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { FOLDER_KEY } from '../../core/foothold.js'
import { currentBranch, hookRepo, readConfig } from '../../git/repo.js'
import { decode } from '../../host/text-file.js'
import { workingSettings } from '../../rules/settings.js'
import { commitlintInWorkingTree } from '../../rules/ticket/commitlint.js'
import { judgeMessage, subjectOf } from '../../rules/ticket/message.js'
import { storedLines } from '../../rules/ticket/stored-text.js'
import { inBytesOf } from '../../rules/ticket/subject-bytes.js'
import { hasLauncher, projectFolder } from '../../settings/project-folder.js'

export async function commitMsg(file: string): Promise<number> {
  const bytes = readFileSync(file)
  const repo = hookRepo()
  if (existsSync(join(repo.gitDir, 'MERGE_HEAD'))) return 0
  const config = readConfig(repo)
  const folder = projectFolder(repo, config)
  const working = workingSettings(repo, folder)
  const settings =
    working.file || !config.has(FOLDER_KEY) || hasLauncher(join(repo.cwd, folder))
      ? working.settings
      : (await import('./settings-elsewhere.js')).settingsElsewhere(repo, config, folder)

  const [lines, rawLines] = [decode(bytes).split('\n'), bytes.toString('latin1').split('\n')]
  const stored = storedLines(lines, config, process.env['GIT_EDITOR'] !== ':')
  const message = stored.map((index) => lines[index]).join('\n')
  const subject = subjectOf(message)
  const branch = currentBranch(repo)
  const hasCommitlint = (): boolean => commitlintInWorkingTree(repo.cwd, folder)
  const { rewritten, ...verdict } = judgeMessage(message, branch, settings.ticket, hasCommitlint)
  const mended = (): string[] => {
    const at = stored.find((index) => lines[index]?.trim()) ?? 0
    return rewritten ? rawLines.with(at, inBytesOf(rawLines[at] ?? '', rewritten)) : rawLines
  }

  const waiting = existsSync(join(repo.commonDir, 'push-guard/exemptions'))
  if (verdict.finding || verdict.note || waiting) {
    const { settleMessage } = await import('./refused-message.js')
    const kept = (): Buffer =>
      Buffer.from(
        mended()
          .filter((_, index) => stored.includes(index))
          .join('\n'),
        'latin1',
      )
    const status = await settleMessage(repo, { ...verdict, branch, subject, kept })
    if (verdict.finding) return status
  }
  if (rewritten) writeFileSync(file, mended().join('\n'), 'latin1')
  return 0
}
