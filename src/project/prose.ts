// The kinds of file that are meant for people or for CI. Whether a test reads one is found out, never guessed.

import { extensionOf } from './languages/common.js'

// Not .txt: requirements.txt and CMakeLists.txt decide a run although no test reads them.
const PROSE = ['.md', '.markdown', '.mdx', '.rst', '.adoc', '.asciidoc']
const NOTICE =
  /(?:^|\/)(?:README|LICEN[CS]E(?:-\w+)?|COPYING|NOTICE|AUTHORS|CONTRIBUTORS|CHANGES|CHANGELOG|HISTORY|NEWS)(?:\.txt)?$/
const WORKFLOW =
  /^(?:\.github\/workflows\/[^/]+|\.circleci\/config|\.gitlab-ci|\.travis|\.?appveyor|azure-pipelines)\.ya?ml$/

/** Prose or a CI workflow. Not a picture: a script that checks its size leaves no trace of that. */
export function isProse(path: string): boolean {
  const extension = extensionOf(path).toLowerCase()
  return PROSE.includes(extension) || NOTICE.test(path) || WORKFLOW.test(path)
}
