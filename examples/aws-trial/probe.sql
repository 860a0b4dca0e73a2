SELECT '${greeting}' AS greeting;
