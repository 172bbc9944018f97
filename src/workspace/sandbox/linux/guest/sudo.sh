#!/usr/.host-bin/bash
# It grants nothing, so it is no way round a fault.
while [[ $1 == -* ]]; do shift; done
(($# == 0)) || exec /usr/.host-bin/env "$@"
