# The mapper of the Streaming word count.
{ for (i = 1; i <= NF; i++) print $i "\t1" }
