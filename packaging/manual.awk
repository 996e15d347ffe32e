# Writes the man page: copies manual.in, and at its line @COMMANDS@ turns each command's --help into roff.
# Usage: awk -v program=PATH -v version=VERSION -f manual.awk manual.in

function escaped(text) {
  gsub(/\\/, "\\\\e", text)
  gsub(/-/, "\\\\-", text)
  gsub(/'/, "\\\\(aq", text)
  gsub(/\^/, "\\\\(ha", text)
  return "\\&" text
}

# Tables and examples keep their layout, and other text is filled.
function put(text, keeps_layout) {
  if (keeps_layout != is_keeping) print keeps_layout ? ".nf" : ".fi"
  is_keeping = keeps_layout
  print escaped(text)
}

function begin(request) {
  if (is_keeping) print ".fi"
  is_keeping = 0
  print request
}

# Two spaces or more part an option from what it does.
function put_option(line) {
  begin(".TP")
  if (!match(line, /  +/)) match(line, /$/)
  print "\\fB" escaped(substr(line, 1, RSTART - 1)) "\\fR"
  if (RLENGTH) put(substr(line, RSTART + RLENGTH), 0)
}

# A line with columns begins a table, and gives it its margin.
function put_continuation(line) {
  if (!is_keeping) margin = match(line, /[^ ]/)
  line = substr(line, margin)
  put(line, is_keeping || line ~ /  /)
}

function help_of(command) { return "\"" program "\" " command " --help" }

function put_command(name,    help, line, is_example, in_paragraph) {
  help = help_of(name)
  if ((help | getline line) <= 0) exit 1
  begin(".SH " toupper(name))
  print "\\fB" escaped(substr(line, length("Usage: ") + 1)) "\\fR"
  while ((help | getline line) > 0) {
    if (line ~ /^[^ ]/ && !in_paragraph) begin(".PP")
    in_paragraph = line ~ /^[^ ]/
    if (in_paragraph || is_example) put(line, is_example)
    else if (line ~ /^  -/) put_option(substr(line, 3))
    else if (line != "") put_continuation(line)
    if (line == "Examples:") is_example = 1
  }
  close(help)
}

function put_commands(    help, line, words, count, names, i) {
  help = help_of("")
  while ((help | getline line) > 0 && line != "Examples:") {
    if (line ~ /^  /) put_option(substr(line, 3))
    if (line ~ /^  [a-z]/ && split(line, words)) names[++count] = words[1]
  }
  close(help)
  if (!count) exit 1
  for (i = 1; i <= count; i++) put_command(names[i])
  begin(".PP")
}

BEGIN { is_keeping = 0 }
$0 == "@COMMANDS@" { put_commands(); next }
{ sub(/@VERSION@/, version); print }
