# Altinity's ClickHouse operator, checked against its Keeper API types and controller at 50e8d0490 and release 0.23.7.
- apiVersion: clickhouse-keeper.altinity.com/v1
  kind: ClickHouseKeeperInstallation
  error: status.status == 'Aborted'
  paused: >-
    says(['stop', 'suspend'].exists(f, string(spec[f]).lowerAscii() in ['1', 'true', 'yes', 'on', 'enable', 'enabled']),
      'it is stopped or suspended')
  current: status.status == 'Completed'
  message: "status.status == 'Aborted' ? status.errors[0] : ''"
