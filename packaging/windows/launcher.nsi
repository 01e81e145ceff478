; "ML Studio.exe": starts the program that is beside it, with no console window.

!include common.nsh
!include FileFunc.nsh
!insertmacro Describe "ML Studio"
Icon "${ICON}"
SilentInstall silent

Section
  ${GetParameters} $0
  ClearErrors
  ExecWait '"$EXEDIR\runtime\pythonw.exe" ${START} $0' $1
  IfErrors 0 done
    ; The usual cause is a double click inside the zip, which unpacks this file alone.
    MessageBox MB_ICONEXCLAMATION "Extract the whole zip first, then start ML Studio from the new \
      folder.$\n$\n请先解压整个压缩包，再从解压出的文件夹启动 ML Studio。"
    StrCpy $1 2
  done:
  SetErrorLevel $1
SectionEnd
