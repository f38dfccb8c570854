# Answers each JSON line of source on standard input with what Ruby's own parser makes of it.

require "json"
require "ripper"

class TreeWithComments < Ripper::SexpBuilderPP
  MAGIC = /\A(frozen_string_literal|(en)?coding|warn_indent|shareable_constant_value)\z/

  def comment_lines = @comment_lines ||= []
  def magic = @magic ||= []

  def on_magic_comment(name, value)
    magic << [name, value] if MAGIC.match?(name)
  end

  %i[comment embdoc_beg embdoc embdoc_end].each do |event|
    define_method(:"on_#{event}") { |_text| comment_lines << lineno }
  end
end

def without_positions(node)
  return node unless node.is_a?(Array)
  return node[0, 2] if node[0].is_a?(Symbol) && node[0].start_with?("@")

  node.reject { |child| child == [:void_stmt] }.map { |child| without_positions(child) }
end

$stdin.each_line do |line|
  source = JSON.parse(line)
  parser = TreeWithComments.new(source)
  tree = parser.parse
  data = parser.end_seen? ? source[/^__END__\r?\n.*/m] : nil
  code = [without_positions(tree), parser.magic, data].inspect
  puts parser.error? ? "null" : JSON.generate({ code: code, comments: parser.comment_lines })
end
