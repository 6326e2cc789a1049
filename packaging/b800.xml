<?xml version="1.0" encoding="UTF-8"?>
<!-- The endings that b800 opens and shared-mime-info lacks. The low weights give way to other programs' types. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-b800-diskette">
    <comment>PC diskette image</comment>
    <generic-icon name="media-floppy"/>
    <glob pattern="*.ima" weight="40"/>
    <glob pattern="*.dsk" weight="40"/>
    <glob pattern="*.vfd" weight="40"/>
    <glob pattern="*.flp" weight="40"/>
    <glob pattern="*.360" weight="40"/>
    <glob pattern="*.720" weight="40"/>
  </mime-type>
  <mime-type type="application/x-arc">
    <glob pattern="*.arc" weight="40"/>
  </mime-type>
</mime-info>
