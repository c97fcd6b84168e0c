// Our default model on a small encoder. It trains on two CPU cores within an hour.
local korcoref = import 'korcoref.libsonnet';

korcoref.default + korcoref.small + {
  epochs:: if std.extVar('KORCOREF_CORPUS') == 'wiki' then 10 else 2,
}
