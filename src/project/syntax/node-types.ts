/** The types onto which each language maps its grammar, with their children. */
type SharedType =
  // Leaves: a variable, a property or keyword, a string's value, a number's value, and an operator or keyword
  | 'name'
  | 'word'
  | 'str'
  | 'num'
  | 'token'
  // A number that may rise, such as the least coverage
  | 'floor'
  | 'call' // [callee, ...arguments]
  | 'member' // [object, word]
  | 'pair' // [key, value]
  | 'list' // [...items]
  | 'block' // [...statements]
  | 'function' // [params, block]
  | 'params' // [...patterns]
  | 'loop' // [pattern, items, block]
  | 'declare' // [pattern, value?]
  | 'assign' // [target, value?]
  | 'define' // [name, ...body] of a function or a type
  | 'exit' // [value?] of a return or a break
  | 'await' // [value]
  | 'hook' // Runs without being named
  | 'import' // [name]; `text` is where from, as a path
  | 'wildcard' // An import of all names
  | 'test' // [marks, function, name?]; `label` is the title
  | 'group' // The same
  | 'marks' // [...marks], which have to stay, but for the next two
  | 'mute' // A mark that may go, but not come
  | 'tag' // A mark that is only a label
  | 'rows' // A mark that runs its test once for each row
  | 'splice' // Leaves its children in its place, while a tree is made

/** The other types that some code asks for by name. A node of any further type is compared as it stands. */
type OtherType =
  | 'argument_list'
  | 'arguments'
  | 'array_creation_expression'
  | 'array_expression'
  | 'array_pattern'
  | 'as_pattern'
  | 'as_pattern_target'
  | 'asterisk'
  | 'attribute'
  | 'attributed'
  | 'begin'
  | 'binary'
  | 'binary_expression'
  | 'boolean_literal'
  | 'boolean_operator'
  | 'boolean_type'
  | 'bytes'
  | 'case'
  | 'catch_clause'
  | 'cell'
  | 'class_definition'
  | 'comparison'
  | 'composite'
  | 'conditional_expression'
  | 'constants'
  | 'debugger_statement'
  | 'decorated_definition'
  | 'default'
  | 'dot'
  | 'else_clause'
  | 'environment'
  | 'escape_sequence'
  | 'except_clause'
  | 'expects'
  | 'export_clause'
  | 'expression_list'
  | 'false'
  | 'field_declaration'
  | 'field_declaration_list'
  | 'field_initializer'
  | 'field_initializer_list'
  | 'fixture'
  | 'floating_point_type'
  | 'for_in_clause'
  | 'for_statement'
  | 'formal_parameters'
  | 'generator_expression'
  | 'heredoc'
  | 'heredoc_beginning'
  | 'if_statement'
  | 'import_clause'
  | 'import_require_clause'
  | 'inner_attribute_item'
  | 'integral_type'
  | 'jsx_attribute'
  | 'jsx_element'
  | 'jsx_tag'
  | 'left_assignment_list'
  | 'let_condition'
  | 'map_type'
  | 'message'
  | 'modifier'
  | 'modifiers'
  | 'module'
  | 'named_imports'
  | 'names'
  | 'nil'
  | 'none'
  | 'not'
  | 'nothing'
  | 'null'
  | 'null_literal'
  | 'object_pattern'
  | 'optional_chain'
  | 'output'
  | 'parameter'
  | 'path'
  | 'range_clause'
  | 'reference_expression'
  | 'regex'
  | 'rescue'
  | 'rest_pattern'
  | 'row'
  | 'runner'
  | 'scoped_use_list'
  | 'self'
  | 'set'
  | 'settled'
  | 'singleton_method'
  | 'spread_element'
  | 'static_initializer'
  | 'string_content'
  | 'struct_type'
  | 'subject'
  | 'subscript'
  | 'subscript_expression'
  | 'super'
  | 'switch_case'
  | 'symbol'
  | 'template'
  | 'tests'
  | 'this'
  | 'tokens'
  | 'true'
  | 'try_statement'
  | 'tuple_expression'
  | 'types'
  | 'unary_expression'
  | 'undefined'
  | 'unless_statement'
  | 'use_as_clause'
  | 'use_list'
  | 'use_wildcard'
  | 'uses'
  | 'variant'
  | 'void_type'
  | 'wildcard_import'
  | 'with'
  | 'with_clause'
  | 'yield'

export type NodeType = SharedType | OtherType
