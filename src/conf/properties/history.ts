// The properties of job history, profiles and advice.
import {
  booleanProperty,
  durationProperty,
  optionalStringProperty,
  rangesProperty,
  stringProperty,
} from "../property.js";

export const historyProperties = {
  folder: optionalStringProperty(
    "mapreduce.jobhistory.done-dir",
    "Where job history is kept. By default, and if this names a cluster's folder, `$XDG_STATE_HOME/howdah/history`.",
    { differs: "The default is on this machine, and private to the user." },
  ),
  enabled: booleanProperty("howdah.history.enabled", true, "Whether the job is recorded in this machine's history."),
  maxAge: durationProperty("mapreduce.jobhistory.max-age-ms", 604_800_000, "How long a job's history is kept."),
  profile: booleanProperty("mapreduce.task.profile", false, "Whether some tasks are profiled."),
  profiledMaps: rangesProperty("mapreduce.task.profile.maps", "0-2", "The numbers of the maps to profile."),
  profiledReduces: rangesProperty("mapreduce.task.profile.reduces", "0-2", "The numbers of the reduces to profile."),
  profileFolder: stringProperty("howdah.profile.dir", ".", "The local folder that gets a copy of each profile."),
  adviceAfter: durationProperty(
    "howdah.advice.min.time",
    "3s",
    "Advice is given only about a phase of the job that took at least this long.",
  ),
};
