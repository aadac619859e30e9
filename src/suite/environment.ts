// The variables of a suite: the pusher's own, without those that only tell how the push was started.

import { existsSync, readFileSync } from 'node:fs'
import { delimiter, isAbsolute, join, relative } from 'node:path'
import { AGENTS } from '../agents/index.js'
import type { Environment } from '../core/context.js'
import { oneOf, wordsIn } from '../core/patterns.js'
import { REPOSITORY_VARIABLES } from '../git/environment.js'
import { AGENT_MARKERS } from '../host/agent.js'
import { isInside, realPath, unlessUnreadable } from '../host/files.js'
import { homeFolder } from '../host/user-folders.js'
import { SCRIPTS_ARE_OFF } from '../project/manifests.js'
import { RUNNERS } from '../project/runners/index.js'
import { withoutSelection } from '../project/runners/variables.js'
import { workingTreesOf } from './checkout/location.js'
import type { Subject, SuiteJob } from './job.js'

// In these tables a * stands for any letters.
const OF_A_TERMINAL = `TERM TERM_* TERMINFO TERMCAP TERMINAL_EMULATOR COLORTERM COLORFGBG COLUMNS LINES TTY GPG_TTY
  COLOR NO_COLOR FORCE_COLOR CLICOLOR* LS_COLORS LSCOLORS PAGER *_PAGER LESS* EDITOR VISUAL BROWSER
  SHLVL _ PWD OLDPWD PS1 PS2 PROMPT PROMPT_* HIST*SIZE HISTFILE HISTCONTROL SHELL_SESSION_* SESSIONNAME
  TMUX TMUX_* STY WINDOW WINDOWID WINDOWPATH ZELLIJ* SSH_TTY SSH_CLIENT SSH_CONNECTION SSH_AGENT_PID
  ITERM_* LC_TERMINAL* KITTY_* WEZTERM_* ALACRITTY_* GHOSTTY_* WARP_* WT_* VTE_VERSION KONSOLE_* GNOME_TERMINAL_* TILIX_ID
  TERMINATOR_* VSCODE_* INSIDE_EMACS NVIM NVIM_* INTELLIJ_* ORIGINAL_XDG_CURRENT_DESKTOP CHROME_DESKTOP
  XDG_SESSION_* XDG_SEAT XDG_VTNR XDG_ACTIVATION_TOKEN DESKTOP_STARTUP_ID GIO_LAUNCHED_* INVOCATION_ID JOURNAL_STREAM
  SYSTEMD_EXEC_PID SECURITYSESSIONID LaunchInstanceID XPC_* __CF* COMMAND_MODE WSL_INTEROP
  STARSHIP_* ATUIN_* P9K_* _P9K_* POSH_* DIRENV_* __MISE_* FNM_MULTISHELL_PATH VIRTUAL_ENV_PROMPT CONDA_PROMPT_MODIFIER`
const OF_AN_AGENT = AGENTS.map(({ variables = '' }) => variables).join(' ')
const OF_THE_PUSH = `GUARD_* PUSH_GUARD_* HUSKY GH_EXTENSION GIT_EXEC_PATH GIT_EDITOR GIT_SEQUENCE_EDITOR GIT_TRACE*
  GIT_CONFIG_KEY_* GIT_CONFIG_VALUE_* GIT_TERMINAL_PROMPT GIT_OPTIONAL_LOCKS GIT_REFLOG_ACTION`
// These would point the package manager at another folder, or at no work.
const OF_A_SCRIPT = `INIT_CWD NODE PNPM_SCRIPT_SRC_DIR PNPM_PACKAGE_NAME PROJECT_CWD BERRY_BIN_FOLDER YARN_WRAP_OUTPUT COREPACK_ROOT
  npm_lifecycle_* npm_package_* npm_command npm_execpath npm_node_execpath npm_config_local_prefix npm_config_workspace*
  npm_config_script_shell npm_config_dry_run npm_config_global npm_config_call npm_config_package npm_config_user_agent
  npm_config_omit npm_config_production`
/** An install or a test may need these, to reach a registry, a key or a screen. Their values differ from one terminal to the next. */
const ONLY_LEADS_SOMEWHERE = `GCM_INTERACTIVE GH_PROMPT_DISABLED SSH_AUTH_SOCK SSH_ASKPASS* GIT_ASKPASS DBUS_SESSION_BUS_ADDRESS XAUTHORITY npm_config_* pnpm_config_*`
const DECIDES_ALL_THE_SAME = /^npm_config_(?:ignore_scripts|node_options)$/i
/** Left by Yarn when it starts the guard. It would resolve packages to the working tree. */
const YARN_LOADER = /--(?:require|experimental-loader) (?:"[^"]*\.pnp\.[\w.]+"|\S*\.pnp\.[\w.]+)/g
/** What npx, npm and Yarn put in front of the PATH, besides the programs of the packages in and above the project. */
const PROGRAMS_OF_A_SCRIPT = /[\\/]_npx[\\/]|[\\/](?:node-gyp-bin|yarn--[\d.-]+|xfs-\w+)$/
const PROGRAMS_OF_PACKAGES = /(?:^|[\\/])node_modules[\\/]\.bin$/

function namedIn(...tables: string[]): RegExp {
  const names = tables.flatMap(wordsIn).map((name) => name.replace('*', '.*'))
  return new RegExp(`^(?:${names.join('|')})$`, 'i')
}

function ownPath({ PATH = '', GIT_EXEC_PATH }: Environment, workingTrees: readonly string[]): string {
  const isOfProject = (home: string): boolean =>
    workingTrees.some((tree) => isInside(home, tree) || isInside(tree, home))
  const isAdded = (folder: string): boolean =>
    folder === GIT_EXEC_PATH ||
    PROGRAMS_OF_A_SCRIPT.test(folder) ||
    AGENTS.some(({ ownPrograms }) => ownPrograms?.test(folder)) ||
    (PROGRAMS_OF_PACKAGES.test(folder) && (!isAbsolute(folder) || isOfProject(realPath(join(folder, '../..')))))
  return [...new Set(PATH.split(delimiter).filter((folder) => !isAdded(folder)))].join(delimiter)
}

/** npm and npx repeat this setting of an .npmrc as a variable, which a plain push does not have. The file itself still holds. */
function repeatsScriptsOff(env: Environment): boolean {
  const { npm_config_ignore_scripts: isOff, npm_config_local_prefix: project, npm_config_userconfig: ofUser } = env
  if (isOff !== 'true' || !project || !ofUser) return false
  const texts = [join(project, '.npmrc'), ofUser].map((path) => unlessUnreadable(() => readFileSync(path, 'utf8')))
  const deciding = texts.find((text) => text?.includes('ignore-scripts'))
  return SCRIPTS_ARE_OFF.test(deciding ?? '')
}

function pushersVariables({ repo, context: { env } }: SuiteJob): Environment {
  const isDropped = namedIn(
    OF_A_TERMINAL,
    OF_AN_AGENT,
    OF_THE_PUSH,
    OF_A_SCRIPT,
    ...AGENT_MARKERS,
    ...REPOSITORY_VARIABLES,
  )
  // Windows spells it Path, and a plain object would keep both.
  const entries = Object.entries(env).map(([name, value]) => [
    process.platform === 'win32' ? name.toUpperCase() : name,
    value,
  ])
  const all: Environment = Object.fromEntries(entries)
  const kept = Object.fromEntries(Object.entries(all).filter(([name]) => !isDropped.test(name)))
  if (repeatsScriptsOff(all)) delete kept['npm_config_ignore_scripts']
  const NODE_OPTIONS = all['NODE_OPTIONS']?.replace(YARN_LOADER, '').trim() || undefined
  return withoutSelection({ ...kept, NODE_OPTIONS, PATH: ownPath(all, workingTreesOf(repo)), CI: 'true' })
}

/** `text`, with `root` in the place of a working tree's path. */
export function relocate(text: string, workingTrees: readonly string[], root: string): string {
  if (workingTrees.length === 0) return text
  return text.replace(new RegExp(`(?<![\\w.])${oneOf(workingTrees)}(?![\\w.-])`, 'g'), () => root)
}

/** The pusher's variables, with every path that leads into a working tree, also through a link, turned to `root`. */
function turnedTo(root: string, { job }: Subject): Environment {
  const { repo, context } = job
  // In a repository of dotfiles, the paths below HOME are the user's programs and not the project's.
  const home = realPath(homeFolder(context.env))
  const trees = workingTreesOf(repo).filter((tree) => !isInside(tree, home))
  const turned = (part: string): string => {
    const real = isAbsolute(part) && !trees.some((tree) => isInside(tree, part)) ? realPath(part) : undefined
    const tree = real && trees.find((one) => isInside(one, real))
    return real && tree ? join(root, relative(tree, real)) : relocate(part, trees, root)
  }
  const entries = Object.entries(pushersVariables(job))
  return Object.fromEntries(entries.map(([name, value]) => [name, value?.split(delimiter).map(turned).join(delimiter)]))
}

/** For npx, Corepack, uv and some runners, which fetch what they miss by themselves. */
function offlineVariables(): Environment {
  const ofRunners = RUNNERS.flatMap((runner) => Object.entries(runner.offlineVariables ?? {}))
  return { npm_config_offline: 'true', COREPACK_ENABLE_NETWORK: '0', UV_OFFLINE: '1', ...Object.fromEntries(ofRunners) }
}

/** What the suite's commands get: in the checkout at `root`, or else in the working tree. */
export function suiteEnvironment(subject: Subject, root?: string): NodeJS.ProcessEnv {
  const { job, suite, isOffline } = subject
  const own = root ? { ...turnedTo(root, subject), GUARD_CHECKOUT: root } : pushersVariables(job)
  return { ...own, ...(isOffline && offlineVariables()), GUARD_BASE: job.ref.destination(), ...suite.env }
}

/** The part of those that a pass is remembered under. All worktrees of a clone agree in it. */
export function decidingEnvironment(subject: Subject): unknown {
  const { PATH = '', ...others } = turnedTo('<root>', subject)
  const onlyLeads = namedIn(ONLY_LEADS_SOMEWHERE)
  const counts = (name: string): boolean => !onlyLeads.test(name) || DECIDES_ALL_THE_SAME.test(name)
  // A version manager gives each terminal a link of its own to the same programs.
  const programs = PATH.split(delimiter).filter((folder) => isAbsolute(folder) && existsSync(folder))
  const names = Object.keys(others).filter((name) => counts(name) && others[name] !== undefined)
  return [[...new Set(programs.map(realPath))], names.toSorted().map((name) => [name, others[name]])]
}
