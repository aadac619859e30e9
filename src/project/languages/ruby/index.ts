import { posix } from 'node:path'
import type { Language } from '../language.js'
import type { Vocabulary } from '../vocabulary.js'

const vocabulary: Vocabulary = {
  runnerControls: [/\bfilter_run|\bminimum_coverage\b|\bdef (?:assert|refute)(?:_equal)?\b/],
  assertions: ['flunk**', 'it_{behaves,should_behave}_like**', '**.should{,.**}', /\.(?:must|wont)_\w+(?:\.|$)/],
  exits: ['{,Process.,Kernel.}{exit,exit!,abort,at_exit}'],
  skips: ['omit'],
  mocks: [
    '{,**.}{allow,allow_any*,receive*,expects}',
    '{,**.}{define_method,define_singleton_method,class_eval,instance_eval}',
    '{,**.}{instance_variable_set,const_set}',
  ],
  methodPatches: ['**.define_singleton_method'],
  logs: ['puts', 'pp'],
  outputReaders: [/assert_output/],
  globalSetUp: ['RSpec.configure', '{Minitest,SimpleCov}.*', 'at_exit', '**.{class_eval,prepend}'],
  processSettings: [/^ENV\b/],
  runnerFunctions: ['eq', 'eql', 'be', 'refute', 'assert_{equal,nil,raises,includes,match}'],
  sharedExamples: [/it_behaves_like/, /include_(?:examples|context)/],
  idleCalls: ['Time.now{,().to_i,().to_f}'],
  copyingCalls: ['**.{merge,sort,sort_by,reverse,take}'],
  tableMethods: ['to_a'],
  tableLoops: ['each_with_index'],
}

/** `Shop::LineItem` is kept in line_item.rb. */
function fileOf(className: string): string {
  const words = className.replace(/.*::/, '').replace(/(?<=[a-z\d])[A-Z]/g, '_$&')
  return `${words.toLowerCase()}.rb`
}

export const ruby: Language = {
  name: 'Ruby',
  dialects: [{ extensions: ['.rb'], load: () => import('./syntax.js') }],
  vocabulary,
  loadIdioms: () => import('./idioms.js'),
  collects: (path) => /(?:^|\/)(?:spec\/.*_spec|test\/(?:.*_test|(?:.*\/)?test_[^/]*))\.rb$/.test(path),
  isTestPath: (path) => /^test_/i.test(posix.basename(path)),
  loadedFiles: { startsRunner: /autorun$|^test\/unit$/, isHelper: /_helper$/ },
  resolvesAtRunTime: true,
  openClasses: {
    builtIn: /^(?:RSpec|Minitest|Object|Kernel|String|Integer|Float|Array|Hash)\b/,
    folders: ['lib', 'app'],
    fileOf,
  },
  isLoadedUnnamed: () => true,
  sharesSetUp: (path, isInGroup) => !isInGroup && !path.endsWith('_spec.rb'),
  exitEndsRun: true,
}
