; Lists Muster under "Open with" for .json files, and leaves their default app as it is.

!macro customInstall
  WriteRegStr SHCTX "Software\Classes\Muster.Team" "" "Muster team"
  WriteRegStr SHCTX "Software\Classes\Muster.Team\shell\open\command" "" '"$INSTDIR\${APP_EXECUTABLE_FILENAME}" "%1"'
  WriteRegStr SHCTX "Software\Classes\.json\OpenWithProgids" "Muster.Team" ""
!macroend

!macro customUnInstall
  DeleteRegValue SHCTX "Software\Classes\.json\OpenWithProgids" "Muster.Team"
  DeleteRegKey SHCTX "Software\Classes\Muster.Team"
!macroend
