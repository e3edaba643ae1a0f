# The combiner and reducer of the Streaming word count.
# Joining $1 to "" makes awk compare words such as "nan" and "inf" as text.
$1 "" != word { if (NR > 1) print word "\t" count; word = $1 ""; count = 0 }
{ count += $2 }
END { if (NR > 0) print word "\t" count }
